import java.io.File;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.io.RDFOntologyFormat;
import org.semanticweb.owlapi.model.OWLOntology;
import org.semanticweb.owlapi.model.OWLOntologyManager;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;

/** For each file: how many triples the OWL API read, those that it made nothing of, and what is outside OWL 2 DL. */
public class Profile {
    public static void main(String[] files) throws Exception {
        for (String name : files) {
            OWLOntologyManager manager = OWLManager.createOWLOntologyManager();
            OWLOntology ontology = manager.loadOntologyFromOntologyDocument(new File(name));
            var read = ((RDFOntologyFormat) manager.getOntologyFormat(ontology)).getOntologyLoaderMetaData();
            System.out.println("triples " + read.getTripleCount());
            for (Object triple : read.getUnparsedTriples()) {
                System.out.println("unparsed " + triple);
            }
            for (Object violation : new OWL2DLProfile().checkOntology(ontology).getViolations()) {
                System.out.println("violation " + violation);
            }
        }
    }
}
